// Preloaded into the server to stand in for a disk that hangs. A pwrite of bytes that start with
// "STALL" blocks until the test has opened and closed the FIFO `stall` in the working directory.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <string_view>

extern "C" ssize_t stalling_write(int descriptor, const void* bytes, size_t size,
                                  off_t offset) asm("pwrite");

extern "C" ssize_t stalling_write(int descriptor, const void* bytes, size_t size, off_t offset) {
  if (std::string_view(static_cast<const char*>(bytes), size).starts_with("STALL")) {
    const int fifo = open("stall", O_RDONLY);
    char ignored = 0;
    while (read(fifo, &ignored, 1) > 0) {
    }
    close(fifo);
  }
  return syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}

# Also builds alone, with only nvcc and CMake: cmake -S gpu -B build-gpu && cmake --build build-gpu
cmake_minimum_required(VERSION 3.25)
project(faultline_gpu LANGUAGES CXX)

option(FAULTLINE_CUDA "Compile the CUDA kernels if nvcc is found" ON)
set(CMAKE_CXX_STANDARD 20)
set(root ${CMAKE_CURRENT_SOURCE_DIR}/..)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

add_library(faultline_gpu STATIC device_sketcher.cpp emulated_queue.cpp)
add_library(faultline::gpu ALIAS faultline_gpu)
target_include_directories(faultline_gpu PUBLIC ${root} ${root}/include ${root}/src)
target_compile_features(faultline_gpu PUBLIC cxx_std_17)

include(CheckLanguage)
if(FAULTLINE_CUDA)
  check_language(CUDA)
endif()
if(FAULTLINE_CUDA AND CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  set(architectures 75-real 80-real)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    list(PREPEND architectures 70-real)
  endif()
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 11.8)
    list(APPEND architectures 80-virtual)
  else()
    list(APPEND architectures 90) # with PTX, for later devices
  endif()
  target_sources(faultline_gpu PRIVATE cuda_queue.cu)
  # The static runtime looks for the driver only when called, so the binary starts without one.
  set_target_properties(faultline_gpu PROPERTIES
    CUDA_STANDARD 17 CUDA_ARCHITECTURES "${architectures}" CUDA_RUNTIME_LIBRARY Static)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(faultline_gpu PRIVATE CUDA::cudart_static)
  # ptxas warns if any value leaves the registers. A build of this folder alone prints its figures.
  target_compile_options(faultline_gpu PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warn-on-spills;-Xptxas=--warn-on-local-memory-usage>"
    $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${PROJECT_IS_TOP_LEVEL}>>:--resource-usage>)
  if(FAULTLINE_WERROR)
    target_compile_options(faultline_gpu PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
  endif()
else()
  target_sources(faultline_gpu PRIVATE without_cuda.cpp)
endif()

add_executable(faultline_gpu_check check.cpp)
target_link_libraries(faultline_gpu_check PRIVATE faultline_gpu)
if(PROJECT_IS_TOP_LEVEL)
  set(sketch ${root}/src/sketch)
  target_sources(faultline_gpu_check PRIVATE ${sketch}/scalar_sketcher.cpp ${sketch}/sketch_feed.cpp)
  # A borrowed machine may lack Highway. The device is then timed beside the scalar kernel.
  find_package(hwy QUIET)
  if(hwy_FOUND)
    target_sources(faultline_gpu_check PRIVATE ${sketch}/simd_sketcher.cpp)
    target_link_libraries(faultline_gpu_check PRIVATE hwy::hwy)
  else()
    target_compile_definitions(faultline_gpu_check PRIVATE FAULTLINE_WITHOUT_HIGHWAY)
  endif()
else()
  target_link_libraries(faultline_gpu_check PRIVATE faultline::sketch)
endif()

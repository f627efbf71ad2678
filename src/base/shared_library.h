#pragma once

namespace faultline {

/// A library that is loaded when it is first needed, so that other commands start sooner. It stays
/// loaded. The constructor and `bind` throw Error if the library or the function is missing.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* soname);

  /// Points `function` at the library's function of this name.
  template <typename Function>
  void bind(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  void* handle_;
};

}  // namespace faultline

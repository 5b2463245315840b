#pragma once

#include <concepts>
#include <type_traits>

namespace ledgework::detail {

template <class Signature>
requires std::is_function_v<Signature>
class FunctionRef;

/// A callable that somebody else owns. Code that takes one is compiled once, not once for each lambda.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  FunctionRef() = default;

  template <std::invocable<Args...> Callable>
  requires(!std::same_as<std::remove_const_t<Callable>, FunctionRef> &&
           std::is_object_v<Callable>) explicit FunctionRef(Callable& callable)
      : object_(const_cast<std::remove_const_t<Callable>*>(&callable)),
        call_([](void* object, Args... args) -> Result { return (*static_cast<Callable*>(object))(args...); }) {}

  explicit operator bool() const { return call_ != nullptr; }
  Result operator()(Args... args) const { return call_(object_, args...); }

 private:
  void* object_ = nullptr;
  Result (*call_)(void*, Args...) = nullptr;
};

}  // namespace ledgework::detail

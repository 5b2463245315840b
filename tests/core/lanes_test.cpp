#include <ledgework/core/detail/lanes.hpp>

#include <doctest/doctest.h>

#include <array>
#include <limits>
#include <random>

namespace lanes_test {

using ledgework::detail::Lanes;

template <std::floating_point T>
std::array<T, Lanes<T>::width> values_of(Lanes<T> lanes) {
  std::array<T, Lanes<T>::width> values{};
  lanes.store(values.data());
  return values;
}

TEST_CASE_TEMPLATE("each lane gives what the scalar operation gives", T, float, double) {
  using L = Lanes<T>;
  std::mt19937 random(1);
  std::array<T, 2 * L::width + 1> numbers{};
  for (int round = 0; round < 20; ++round) {
    for (T& number : numbers) number = T(random() % 9) - T(4.5);
    const L a = L::load(&numbers[1]);
    const L b = L::load(&numbers[1 + L::width]);
    for (std::size_t i = 0; i < L::width; ++i) {
      const T x = numbers[1 + i];
      const T y = numbers[1 + L::width + i];
      const auto bit = [i](typename L::Mask mask) { return (mask.bits() >> i & 1U) != 0; };
      CHECK(values_of(-a + b * a - T(2))[i] == -x + y * x - 2);
      CHECK(values_of(mul_add(a, b, T(1)))[i] == x * y + 1);
      CHECK(values_of(a / b)[i] == doctest::Approx(x / y));
      CHECK(values_of(sqrt(abs(a)))[i] == doctest::Approx(std::sqrt(std::abs(x))));
      CHECK(values_of(truncated(a))[i] == std::trunc(x));
      CHECK(values_of(lesser(a, b))[i] == (x < y ? x : y));
      CHECK(values_of(greater(a, b))[i] == (x < y ? y : x));
      CHECK(values_of(select(a < T(0), a, b))[i] == (x < 0 ? x : y));
      CHECK(values_of(L::indices())[i] == T(i));
      CHECK(bit(a > b) == (x > y));
      CHECK(bit((a <= b) & (a >= b)) == (x == y));
      CHECK(bit((a < b) | !(a < T(0))) == (x < y || x >= 0));
      CHECK(bit((a < b) ^ (a < T(0))) == ((x < y) != (x < 0)));
    }
  }
}

TEST_CASE_TEMPLATE("a mask knows whether any or all of its lanes are set", T, float, double) {
  const Lanes<T> index = Lanes<T>::indices();
  const T last = T(Lanes<T>::width - 1);
  CHECK((index <= last).all());
  CHECK_FALSE((index < last).all());
  CHECK((index >= last).any());
  CHECK_FALSE((index > last).any());
}

TEST_CASE_TEMPLATE("reciprocals have full precision", T, float, double) {
  long double worst = 0;
  for (T x = T(1e-12); x < T(1e12); x *= T(1.003)) {
    const auto exact = static_cast<long double>(x);
    worst = std::fmax(worst, std::abs(values_of(reciprocal(Lanes<T>(x))).back() * exact - 1));
    worst = std::fmax(worst, std::abs(values_of(reciprocal_sqrt(Lanes<T>(x))).back() * std::sqrt(exact) - 1));
  }
  CHECK(worst <= 2 * std::numeric_limits<T>::epsilon());
}

}  // namespace lanes_test

// Templates, virtual bases, exceptions, lambdas and coroutines, over the standard library.
#include <algorithm>
#include <coroutine>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace shapes {
struct Named { std::string name; virtual ~Named() = default; };
struct Shape : virtual Named { virtual double area() const = 0; static inline int count = 0; };
struct Drawable : virtual Named { virtual void draw() const & noexcept {} };
template <int Sides, typename... Tags> struct Polygon final : Shape, Drawable {
  double area() const override { return Sides * 0.5; }
};
enum class Fill : unsigned char { none, solid };
}

using namespace shapes;
thread_local std::map<std::string, std::variant<int, Fill>> settings;

double largest(std::vector<std::unique_ptr<Shape>> &all, double (Shape::*measure)() const) try {
  all.push_back(std::make_unique<Polygon<3, int, char>>());
  std::function<bool(const Shape &, const Shape &)> less = [=](auto &a, auto &b) { return (a.*measure)() < (b.*measure)(); };
  std::sort(all.begin(), all.end(), [&](auto &a, auto &b) { return less(*a, *b); });
  if (!dynamic_cast<Drawable *>(all.back().get())) throw std::runtime_error(typeid(*all[0]).name());
  static const int limit = std::get<int>(settings["limit"]);
  return std::min<double>(all.back()->area(), limit);
} catch (const std::exception &) {
  return -1;
}

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

Task later(int times) {
  while (times--) co_await std::suspend_always{};
}

namespace std _GLIBCXX_VISIBILITY(default) {
inline namespace v1 __attribute__((abi_tag("x"))) {
int one(int a) { return a > 0 ? 1 : 2; } // expect one 1 2
}}
namespace a::b::c { namespace {
BEGIN_NS(foo)
class API_EXPORT Box final : public Base<int, 3>, private Other {
 public:
  Q_OBJECT
  explicit Box(int a) noexcept : x_{a}, y_(a ? 1 : 2) {} // expect Box::Box 1 2
  Box(Box&& o) = default;
  ~Box() override { if (x_) f(); } // expect Box::~Box 1 2
  Box& operator=(Box&& o) & { x_ = o.x_; return *this; } // expect Box::operator= 1 1
  bool operator<(const Box& o) const { return x_ < o.x_ && y_; } // expect Box::operator< 1 2
  bool operator()(int a) const { return a; } // expect Box::operator() 1 1
  operator bool() const { return x_; } // expect Box::operator bool 1 1
  auto operator<=>(const Box&) const = default;
  template <class T, typename = std::enable_if_t<(sizeof(T) > 2) && true>>
  void put(T&& t) && { Foo<T>&& r = g(t); Bar&& q{h()}; use(static_cast<T&&>(t)); } // expect Box::put 1 1
  std::function<void(int)> cb() { return [this](auto&& x) { if (x) f(); }; } // expect Box::cb 1 2
 private:
  int x_{0};
  std::vector<int> v_ = {1, 2};
};
END_NS
}}
const char* raw() { return R"(a ) " { )" LR"x()")x"; } // expect raw 1 1
long big() { return 1'000'000 > 2 ? 0x1'F : 3; } // expect big 1 2
template <typename T> requires std::integral<T> && (sizeof(T) > 1)
T twice(T a) { return a and a ? a : 0; } // expect twice 1 3
template <typename T> T thrice(T a) requires A<T> && B<T> { return a; } // expect thrice 1 1
template <> int Foo<int>::bar<3>(int a) { return a; } // expect Foo::bar 1 1
void guard() try { f(); } catch (...) { g(); } // expect guard 1 2
bool lit(int a) { return a > 0 && Size{3} == b; } // expect lit 1 2
bool lit2(int a) { if (ok && Size{3}.big()) return 1; return 0; } // expect lit2 1 3
[[nodiscard]] auto trail(int a) -> std::pair<int, int> { return {a, a}; } // expect trail 1 1
void sb() { for (auto&& [k, v] : m) f(k); for (const T&& x : m) g(); } // expect sb 1 3
int operator""_km(unsigned long long v) { return v; } // expect operator""_km 1 1
void us() { using R = T&&; typedef T&& Q; f<T&&>(1); } // expect us 1 1
std::ostream& operator<<(std::ostream& o, const A& a) { return o << a; } // expect operator<< 1 1
A operator>>(A a, int b) { return a; } // expect operator>> 1 1
void* operator new[](size_t n) { return 0; } // expect operator new[] 1 1
bool operator>(A a, A b) { return b < a; } // expect operator> 1 1

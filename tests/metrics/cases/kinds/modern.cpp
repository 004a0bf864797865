namespace a::b { inline namespace v1 __attribute__((abi_tag("x"))) {
extern "C" {
int plain(void) { return 0; } // expect plain 1 1
}
extern "C" int single(void) { return 0; } // expect single 1 1
template <class T> concept Small = requires(T t) { t.size(); } && sizeof(T) < 8;
enum class Kind : int { A, B };

template <typename T, typename U = std::vector<T>>
class API_EXPORT Cart final : public Base<T, decltype(f())>, private Other {
    Q_OBJECT
    Q_PROPERTY(int size READ size)
public:
    Cart() : items_{1, 2}, size_(a ? 1 : 2), last_{} { } // expect Cart::Cart 1 2
    explicit Cart(Cart &&other) noexcept(true) try : size_(0) { } catch (...) { } // expect Cart::Cart 1 2
    Cart(const Cart &) = delete;
    virtual ~Cart() override { } // expect Cart::~Cart 1 1
    Cart &operator=(Cart &&other) && { return *this; } // expect Cart::operator= 1 1
    bool operator<(const Cart &o) const { return a < o.a || b; } // expect Cart::operator< 1 2
    int operator()(int a) const { return a; } // expect Cart::operator() 1 1
    int &operator[](int a) { return a; } // expect Cart::operator[] 1 1
    auto operator<=>(const Cart &) const { return 0; } // expect Cart::operator<=> 1 1
    explicit operator bool() const { return true; } // expect Cart::operator bool 1 1
    operator std::vector<int>() const { return {}; } // expect Cart::operator std::vector 1 1
    void *operator new[](size_t n) { return 0; } // expect Cart::operator new[] 1 1
    friend In &operator>>(In &in, Cart &c) { return in; } // expect Cart::operator>> 1 1
    void lock() const REQUIRES(mu_) EXCLUDES(other_) { } // expect Cart::lock 1 1
    [[nodiscard]] std::function<void(int)> hook(int a = {}) { return {}; } // expect Cart::hook 1 1
    std::map<int, int> table_{{1, 2}};
    std::function<void(int)> callback_{nullptr};
    int guarded_ GUARDED_BY(mu_){0};
    int bits_ : 3 {0};
    struct Line { int cost() { return 1; } } line_; // expect Cart::Line::cost 1 1
private slots:
    void clicked() { } // expect Cart::clicked 1 1
};

template <typename T>
typename Cart<T>::size_type
Cart<T>::total(T &&x) const { // expect Cart::total 9 6
    for (auto &&item : items_) use(item);
    for (Item &&item : items_) use(static_cast<T &&>(item));
    T &&moved = std::move(x);
    auto keep = [&](T &&a, T &&b) { return a and b; };
    if constexpr (sizeof(T) > 1) { }
    try { } catch (const E &e) { }
    return 0;
}
template <typename T> Cart<T>::~Cart() { } // expect Cart::~Cart 1 1
template <> struct hash<Cart<int>> { size_t operator()(int) const { return 0; } }; // expect hash::operator() 1 1
template <> int parse<int>(const char *s) { return 0; } // expect parse 1 1
template <class T> requires Small<T> && (sizeof(T) > 1) void fit(T t) { } // expect fit 1 1
template <class T> void sized(T t) requires requires { t.size(); } { } // expect sized 1 1
template <class T> void both(T t) requires Small<T> && Big<T> { } // expect both 1 1
template <class T> requires A<T> && requires(T t) { t.a(); } int neat(T t) { return 0; } // expect neat 1 1
template <class T> int any(T t) requires (A<T>) || (B<T>) { return 0; } // expect any 1 1
template <class T> std::enable_if_t<N < 3, int> few(T t) { return 0; } // expect few 1 1
auto later(int a) -> std::pair<int, struct tm> { return {}; } // expect later 1 1
decltype(auto) same(int a) { return a; } // expect same 1 1
long double operator""_km(long double v) { return v; } // expect operator""_km 1 1
std::ostream &ns::operator<<(std::ostream &o, int a) { return o; } // expect ns::operator<< 1 1
const char *raw() { return u8R"x(")" { if )x"; } // expect raw 1 1

void outer() { // expect outer 5 1
    struct Local {
        bool test(Item &&item) { return item ? 1 : 0; } // expect outer::Local::test 1 2
    };
}
TEST_F(CartTest, Empty) { } // expect TEST_F(CartTest,Empty) 1 1
struct IO { IO() NOEXCEPT_IF(x) { } }; // expect IO::IO 1 1
} }

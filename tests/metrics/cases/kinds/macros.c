#include <stdio.h> /* it's needed */
#define SWAP(a, b) do { \
    if (a) { b; } /* a comment
    of two lines */ \
  } while (0)
#define OPEN {
static const char *names[] = { "a", "}", "if (" };
struct point { int x, y; int (*draw)(void); } origin = { 0, 0 };
typedef struct __attribute__((packed)) { int a; } packed_t;
struct ALIGNED(8) wide { int a; };
enum colour { RED = 1 ? 2 : 3, GREEN };
DECLARE_LIST(item)
EXPORT_SYMBOL(other)

static int
old_style(a, b, f) // expect old_style 7 2
    int a;
    char *b;
    int (*f)();
{
    return a ? 1 : 0;
}

struct point *make(void) { // expect make 3 1
    return &origin;
}

struct point ORIGIN(void) { return origin; } // expect ORIGIN 1 1

API(int) exported(int a) { return a && 1; } // expect exported 1 2
void (*handler_of(int sig, void (*old)(int)))(int) { return old; } // expect handler_of 1 1
int (*rows(void))[3] { return 0; } // expect rows 1 1
int (isalpha)(int c) { return c > 64; } // expect isalpha 1 1
LUA_API lua_State *(lua_new)(int c) { return 0; } // expect lua_new 1 1
handler_t (*find(int c))(int) { return 0; } // expect find 1 1
static void __attribute__((cold)) __printf(1, 2) complain(const char *f, ...) { } // expect complain 1 1
void unlock(lock_t *l) __releases(l) { l->held = 0; } // expect unlock 1 1
SYSCALL_DEFINE1(close, int, fd) { return fd; } // expect SYSCALL_DEFINE1(close,int,fd) 1 1
int class(int new, int try) { return new || try; } // expect class 1 2
int operator(int namespace) { return namespace; } // expect operator 1 1

#ifdef _WIN32
int wide_main(int argc, wchar_t **argv) // expect wide_main 9 2
#else
int narrow_main(int argc, char **argv)
#endif
{
    if (argc)
        return 1;
    return 0;
}

#if defined(A)
static int split(int a) { // expect split 8 2
#elif defined(B)
static int split(long a) {
#else
static int split(void) {
#endif
    return a ? 1 : 2;
}

#ifdef FAST
int twice(void) { return 1; } // expect twice 1 1
#else
int twice(void) { return 2; } // expect twice 1 1
#endif

#if 0
This isn't code { at all
int dead(void) { return 0; }
#else
int alive(void) { return 0; } // expect alive 1 1
#endif

int guarded(int a) { // expect guarded 10 2
#ifdef LOCKS
    if (a) {
#endif
        a++;
#ifdef LOCKS
    }
#endif
    return a;
}

int either(int a) { // expect either 11 2
#ifdef X
    if (a) {
#endif
        a++;
#ifndef X
#else
    }
#endif
    return a;
}

int closes_twice(int a) { // expect closes_twice 9 2
    while (a) {
#ifdef X
    a--; }
#else
    a++; }
#endif
    return a;
}

int each(list *l) { // expect each 7 3
    list_for_each(p, l) {
        if unlikely(p) break;
    }
    // a comment that goes on \
    if (l) {
    return _Generic(l, int: 1, default: '"') ? 1'000 : 0; }

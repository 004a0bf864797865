#include <stdio.h>
#ifdef __cplusplus
extern "C" {
#endif
#if defined(A)
static int twohead(int a, int b) { // expect twohead 8 2
#elif defined(B)
static int twohead(int a) {
#else
static int twohead(void) {
#endif
    return a ? 1 : 0;
}
int closesplit(int a) { // expect closesplit 10 2
    if (a) {
        a++;
#ifdef X
    }
#else
    a--; }
#endif
    return a;
}
int nested0(int a) { // expect nested0 12 2
#if 0
#ifdef Q
  for (;;) {
#endif
  it's broken {
#else
  if (a) a++;
#endif
  return a;

}
int ifzero_paren(int a) { // expect ifzero_paren 6 1
#if (0)
   while (a) {
#endif
  return a;
}
int ifzero_and(int a) { // expect ifzero_and 6 1
#if 0 && defined(FOO)
   while (a) {
#endif
  return a;
}
int ifzero_comment(int a) { // expect ifzero_comment 6 1
#  if 0 /* old */
   }
#  endif
  return a;
}
int twoifs(int a) { // expect twoifs 10 2
#ifdef A
   if (a) {
#endif
   a++;
#ifdef A
   }
#endif
  return a;
}
int ifndefpair(int a) { // expect ifndefpair 11 2
#ifdef A
   if (a) {
#endif
#ifndef A
   if (!a) {
#endif
   a++;
   }
  return a;
}
void (*signal2(int sig, void (*h)(int)))(int) { // expect signal2 3 2
  return sig ? h : 0;
}
int (*rows(void))[3] { // expect rows 3 1
  return 0;
}
static const char *(*const *table(void))(void) { return 0; } // expect table 1 1
__attribute__((aligned(16))) static int buf[4] = {1, 2};
DECLARE_THING(foo)
static inline int __attribute__((unused)) after(int x) { return x || 1; } // expect after 1 2
struct point make(int x) { struct point p = { x, 1 }; return p; } // expect make 1 1
enum color pickc(int x) { return x ? R : G; } // expect pickc 1 2
int kr(a, b) // expect kr 6 2
  int a;
  char *b;
{
  return a && b;
}
int chars(char c) { return c == '{' || c == '"' || c == '\''; } // expect chars 1 3
int foreach(struct l *h) { // expect foreach 4 2
  list_for_each(p, h) { if (p) f(); }
  return 0;
}
// a comment that goes on \
int hidden(void) {
API(int) exported(int a) { return a; } // expect exported 1 1
int class(int new, int try) { return new ?: try; } // expect class 1 2
#ifdef __cplusplus
}
#endif

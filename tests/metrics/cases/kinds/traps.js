function a(s, o = { b: 1 }, f = null) { return s.replace(/\/\*|[}'`]/g, '') } // expect a 1 1
function b(x) { if (x) /}/.test(x); return x++ / 2 / 3 } // expect b 1 2
const o = { c() { return 1 }, get d() { return 2 }, [e]: 1, if: 2, function: 3 } // expect o.c 1 1 // expect o.d 1 1
function t(x) { return `a ${x ? `${y || '}'}` : ''} if` } // expect t 1 3
function j(p) { return <a b="'">it's {p.x && <b/>} // no</a> } // expect j 1 2
function p(x) { return x.catch(y).for.if?.case } // expect p 1 1

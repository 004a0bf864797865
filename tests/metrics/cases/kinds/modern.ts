import type * as All from "all";
export type * from "more";
declare function outside(a: number): void;
interface Box<in out T> { get(): T; each: (f: (a: T) => void) => void }
type Pick2<T> = T extends string ? `a${T}` : never;

export function over(a: string): void;
export function over(a?: any, b = a || 1): void { // expect over 4 4
  using file = open();
  a?.b?.(a ?? `${a ? "}" : ""}`);
}

@Component({ a: 1 })
export abstract class Cart<const T> {
  accessor size = 0;
  static { setUp(); }
  abstract later(): void;
  constructor(private readonly a?: number) {} // expect Cart.constructor 1 1
  @Input()
  get total(): number { return <number>this.a; } // expect Cart.total 1 1
  #hide = async <U,>(a: U): Promise<U> => a; // expect Cart.#hide 1 1
  async *[Symbol.asyncIterator]() { for await (const a of b) yield a; } // expect Cart.[Symbol.asyncIterator] 1 2
}

export const api = {
  load() { items.map((item) => item && 1); }, // expect api.load 1 1 // expect api.load.<map callback> 1 2
  "save-all": function () { a ||= 1; }, // expect api.<literal> 1 2
} satisfies Api;
const save = debounce(() => {}); // expect save 1 1
Cart.prototype.clear = function () { switch (a) { case 1: case 2: break; default: } }; // expect Cart.clear 1 3
export default function () { return a / 2 / b ? /}/ : 1; } // expect default 1 2
let lazy: typeof import("a").b = f<typeof import("x")>();
namespace Shop { export function open() {} } // expect open 1 1

// The part of JavaScript's standard library through which a project's own objects pass. A name
// or a member that is missing here is simply external. Read-only and asynchronous variants of an
// interface are the same interface, since a call graph cannot tell them apart.

interface Object {}
interface String {}
interface Number {}
interface Boolean {}
interface BigInt {}
interface Symbol {}
interface TypeGuard<T> {}
declare class RegExp {}
declare class Error {}
declare class Date {}

interface Iterable<T> {
  [Symbol.iterator](): Generator<T>
}
interface Generator<T> extends Iterable<T> {
  next(value?): { value: T }
  // The helpers are optional, since a project's own iterator need not have them.
  map?<U>(change: (item: T, index: number) => U): Generator<U>
  flatMap?<U>(change: (item: T, index: number) => Iterable<U>): Generator<U>
  filter?<R>(test: (item: T, index: number) => R): Generator<Tested<T, R>>
  find?<R>(test: (item: T, index: number) => R): Tested<T, R>
  some?(test: (item: T, index: number) => boolean): boolean
  every?(test: (item: T, index: number) => boolean): boolean
  forEach?(visit: (item: T, index: number) => void): void
  reduce?<U = T>(step: (total: U, item: T, index: number) => U, start?: U): U
  take?(count): Generator<T>
  drop?(count): Generator<T>
  toArray?(): T[]
}
type Iterator<T> = Generator<T>
type IterableIterator<T> = Generator<T>
type IteratorObject<T> = Generator<T>
type ArrayIterator<T> = Generator<T>
type MapIterator<T> = Generator<T>
type SetIterator<T> = Generator<T>
declare const Iterator: { from<T>(items: Iterable<T>): Generator<T> }
type AsyncIterable<T> = Iterable<T>
type AsyncIterator<T> = Generator<T>
type AsyncIterableIterator<T> = Generator<T>
type AsyncGenerator<T> = Generator<T>

declare class Array<T> implements Iterable<T> {
  constructor(...items: T[])
  static from<T>(items: Iterable<T>): T[]
  static from<T, U>(items: Iterable<T>, change: (item: T, index: number) => U): U[]
  static fromAsync<T>(items: Iterable<T>): Promise<Awaited<T>[]>
  static of<T>(...items: T[]): T[]
  static isArray(value): value is any[]
  [index: number]: T
  at(index): T
  pop(): T
  shift(): T
  push(...items: T[]): number
  unshift(...items: T[]): number
  concat(...more): T[]
  slice(start?, end?): T[]
  splice(start, count?, ...items: T[]): T[]
  toSpliced(start, count?, ...items: T[]): T[]
  with(index, item: T): T[]
  fill(item: T, start?, end?): T[]
  reverse(): T[]
  toReversed(): T[]
  sort(compare?: (a: T, b: T) => number): T[]
  toSorted(compare?: (a: T, b: T) => number): T[]
  flat(depth?): (T extends (infer U)[] ? U : T)[]
  values(): Generator<T>
  entries(): Generator<[number, T]>
  forEach(visit: (item: T, index: number, all: T[]) => void): void
  some(test: (item: T, index: number, all: T[]) => boolean): boolean
  every(test: (item: T, index: number, all: T[]) => boolean): boolean
  findIndex(test: (item: T, index: number, all: T[]) => boolean): number
  findLastIndex(test: (item: T, index: number, all: T[]) => boolean): number
  find<R>(test: (item: T, index: number, all: T[]) => R): Tested<T, R>
  findLast<R>(test: (item: T, index: number, all: T[]) => R): Tested<T, R>
  filter<R>(test: (item: T, index: number, all: T[]) => R): Tested<T, R>[]
  map<U>(change: (item: T, index: number, all: T[]) => U): U[]
  flatMap<U>(change: (item: T, index: number, all: T[]) => U | U[]): U[]
  reduce(step: (total: T, item: T, index: number) => T): T
  reduce<U>(step: (total: U, item: T, index: number) => U, start: U): U
  reduceRight<U>(step: (total: U, item: T, index: number) => U, start?: U): U
}
type ReadonlyArray<T> = T[]
type ArrayLike<T> = T[]
type Tested<T, R> = [R] extends [TypeGuard<infer S>] ? S : T

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>)
  static groupBy<K, T>(items: Iterable<T>, key: (item: T, index: number) => K): Map<K, T[]>
  get(key): V
  getOrInsert(key: K, value: V): V
  getOrInsertComputed(key: K, make: (key: K) => V): V
  set(key: K, value: V): this
  keys(): Generator<K>
  values(): Generator<V>
  entries(): Generator<[K, V]>
  forEach(visit: (value: V, key: K) => void): void
}
declare class WeakMap<K, V> extends Map<K, V> {}
type ReadonlyMap<K, V> = Map<K, V>

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>)
  add(item: T): this
  union<U>(other: Set<U>): Set<T | U>
  symmetricDifference<U>(other: Set<U>): Set<T | U>
  intersection(other): Set<T>
  difference(other): Set<T>
  keys(): Generator<T>
  values(): Generator<T>
  forEach(visit: (item: T) => void): void
}
type ReadonlySet<T> = Set<T>

declare class WeakRef<T> {
  constructor(target: T)
  deref(): T
}

interface PromiseLike<T> {
  then<U = T>(next?: (value: T) => U | PromiseLike<U>, failed?): Promise<U>
}
declare class Promise<T> implements PromiseLike<T> {
  constructor(work: (resolve: (value: T) => void, reject) => void)
  static resolve<T>(value?: T): Promise<Awaited<T>>
  static all<A, B>(work: [A, B]): Promise<[Awaited<A>, Awaited<B>]>
  static all<A, B, C>(work: [A, B, C]): Promise<[Awaited<A>, Awaited<B>, Awaited<C>]>
  static all<T>(work: Iterable<T>): Promise<Awaited<T>[]>
  static allSettled<T>(work: Iterable<T>): Promise<PromiseSettledResult<Awaited<T>>[]>
  static race<T>(work: Iterable<T>): Promise<Awaited<T>>
  static any<T>(work: Iterable<T>): Promise<Awaited<T>>
  static try<T>(work: (...all: any[]) => T, ...all): Promise<Awaited<T>>
  static withResolvers<T>(): PromiseWithResolvers<T>
  catch(failed): Promise<T>
  finally(done): Promise<T>
}
interface PromiseWithResolvers<T> { promise: Promise<T>; resolve(value: T): void; reject(reason?): void }
interface PromiseFulfilledResult<T> { status: "fulfilled"; value: T }
interface PromiseRejectedResult { status: "rejected"; reason: any }
type PromiseSettledResult<T> = PromiseFulfilledResult<T> | PromiseRejectedResult

declare const Object: {
  assign<T, A, B, C>(target: T, a?: A, b?: B, c?: C): T & A & B & C
  create<T>(prototype: T, properties?): T
  freeze<T>(value: T): T
  seal<T>(value: T): T
  defineProperty<T>(value: T, key, descriptor): T
  defineProperties<T>(value: T, descriptors): T
  setPrototypeOf<T>(value: T, prototype): T
  keys(value): string[]
  values<T>(value: T): T[keyof T][]
  entries<T>(value: T): [string, T[keyof T]][]
  groupBy<T>(items: Iterable<T>, key: (item: T, index: number) => any): Record<string, T[]>
  fromEntries<V>(entries: Iterable<[any, V]>): Record<string, V>
}
declare const Proxy: { new <T>(target: T, handler): T }
declare function structuredClone<T>(value: T): T

type Record<K, V> = { [P in K]: V }
type Partial<T> = { [P in keyof T]?: T[P] }
type Required<T> = T
type Readonly<T> = T
type NonNullable<T> = T
type NoInfer<T> = [T][0]
type Pick<T, K> = { [P in K]: T[P] }
type Omit<T, K> = { [P in keyof T as P extends K ? never : P]: T[P] }
type Exclude<T, U> = T extends U ? never : T
type Extract<T, U> = T extends U ? T : never
type Awaited<T> = T extends PromiseLike<infer U> ? Awaited<U> : T
type ReturnType<F> = F extends (...all: any[]) => infer R ? R : any
type InstanceType<C> = C extends new (...all: any[]) => infer R ? R : any
type Parameters<F> = F extends (a: infer A, b: infer B, c: infer C) => any ? [A, B, C] : any

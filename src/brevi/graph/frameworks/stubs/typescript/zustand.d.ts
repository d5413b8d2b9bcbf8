type SetState<T> = (next: Partial<T> | ((state: T) => Partial<T>), replace?, action?) => void
export interface StoreApi<T> {
  getState(): T
  getInitialState(): T
  setState: SetState<T>
  subscribe(listener: (state: T, previous: T) => void)
}
interface Hook<T> extends StoreApi<T> {
  (): T
  <U>(select: (state: T) => U, same?): U
}
export type StateCreator<T, Before = [], After = [], Slice = T> =
  (set: SetState<T>, get: () => T, store: StoreApi<T>) => Slice
type Make<T> = (set: SetState<T>, get: () => T, store: StoreApi<T>) => T

export function create<T>(): (make: Make<T>) => Hook<T>
export function create<T>(make: Make<T>): Hook<T>
export { create as default, create as createWithEqualityFn }
export function createStore<T>(): (make: Make<T>) => StoreApi<T>
export function createStore<T>(make: Make<T>): StoreApi<T>
export function useStore<T>(store: StoreApi<T>): T
export function useStore<T, U>(store: StoreApi<T>, select: (state: T) => U): U
export function useShallow<T, U>(select: (state: T) => U): (state: T) => U

export function persist<T>(make: Make<T>, options?): Make<T>
export { persist as devtools, persist as immer, persist as subscribeWithSelector }
export function combine<T, U>(initial: T, make: (set: SetState<T>, get: () => T) => U): Make<T & U>

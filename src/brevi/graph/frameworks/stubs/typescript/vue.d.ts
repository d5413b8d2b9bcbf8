// A template and a store unwrap a ref. So here a ref also has the members of its value.
interface Box<T> { value: T }
export type Ref<T> = Box<T> & T
export type ShallowRef<T> = Ref<T>
export type ComputedRef<T> = Ref<T>
export interface InjectionKey<T> {}

export function ref<T>(value?: T): Ref<T>
export { ref as shallowRef }
export function computed<T>(read: (() => T) | { get(): T }): Ref<T>
export function reactive<T>(value: T): T
export { reactive as shallowReactive, reactive as readonly, reactive as markRaw, reactive as toRaw }
export function toRefs<T>(value: T): { [P in keyof T]: Ref<T[P]> }
export function inject<T>(key: InjectionKey<T>, otherwise?): T

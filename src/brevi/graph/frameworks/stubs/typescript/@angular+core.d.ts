type Class<T> = new (...all: any[]) => T
export class InjectionToken<T> { constructor(description, options?: { factory: () => T }) }
export function inject<T>(token: Class<T> | InjectionToken<T>, options?): T
export class Injector { get<T>(token: Class<T> | InjectionToken<T>, otherwise?): T }

export interface Signal<T> { (): T }
export interface WritableSignal<T> extends Signal<T> {
  set(value: T): void
  update(change: (value: T) => T): void
  asReadonly(): Signal<T>
}
export function signal<T>(value: T, options?): WritableSignal<T>
export function computed<T>(read: () => T, options?): Signal<T>
export const input: { <T>(value?: T, options?): Signal<T>; required<T>(options?): Signal<T> }

export class ComponentFixture<T> { componentInstance: T }
export class TestBed {
  static inject<T>(token: Class<T> | InjectionToken<T>): T
  static createComponent<T>(component: Class<T>): ComponentFixture<T>
}

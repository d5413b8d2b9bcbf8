// A stub is named after its package, with `+` for `/`, and serves each of the package's subpaths.
// What it leaves out is external.

export interface Context<T> { Provider(props: { value: T }); Consumer(props: { children(value: T) }) }
export interface RefObject<T> { current: T }
export type MutableRefObject<T> = RefObject<T>
export interface FC<P> { (props: P) }
export type FunctionComponent<P> = FC<P>
export type PropsWithChildren<P> = P & { children }
export type Dispatch<A> = (action: A) => void
export type SetStateAction<S> = S | ((previous: S) => S)

export function createContext<T>(initial?: T): Context<T>
export function createRef<T>(): RefObject<T>
export function useContext<T>(context: Context<T>): T
export function use<T>(source: Context<T> | Promise<T>): T
export function useState<S>(initial?: S | (() => S)): [S, Dispatch<SetStateAction<S>>]
export function useReducer<S, A>(step: (state: S, action: A) => S, initial?, make?): [S, Dispatch<A>]
export function useRef<T>(initial?: T): RefObject<T>
export function useMemo<T>(make: () => T, dependencies?): T
export function useCallback<T>(callback: T, dependencies?): T
export function useEffectEvent<T>(callback: T): T
export function useDeferredValue<T>(value: T, initial?): T
export function useImperativeHandle<T>(ref: RefObject<T>, make: () => T, dependencies?): void
export function useSyncExternalStore<T>(subscribe, read: () => T, readOnServer?): T
export function cache<T>(work: T): T
export function lazy<T>(load: () => Promise<{ default: T }>): T
export function forwardRef<T, P>(render: (props: P, ref: RefObject<T>) => any): FC<P>
export function memo<T>(component: T, same?): T

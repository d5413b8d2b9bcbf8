import { Ref } from "vue"

type Getters<G> = { [P in keyof G]: ReturnType<G[P]> }
interface Options<S, G, A> { state?: () => S; getters?: G; actions?: A }
type Use<S, G, A> = (pinia?) => S & A & Getters<G>

export function defineStore<S, G, A>(id: string, parts: Options<S, G, A> | (() => S), options?): Use<S, G, A>
export function defineStore<S, G, A>(parts: Options<S, G, A>): Use<S, G, A>
export function storeToRefs<S>(store: S): { [P in keyof S]: Ref<S[P]> }

// The names by which Java knows the function types.
package kotlin.jvm.functions

interface Function0<R> : kotlin.Function0<R>
interface Function1<A, R> : kotlin.Function1<A, R>
interface Function2<A, B, R> : kotlin.Function2<A, B, R>
interface Function3<A, B, C, R> : kotlin.Function3<A, B, C, R>

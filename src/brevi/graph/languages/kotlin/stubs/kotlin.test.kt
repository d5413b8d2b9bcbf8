package kotlin.test

fun <T> assertNotNull(actual: T, message: String = ""): T
fun <T> assertIs(value: Any, message: String = ""): T
fun <T> assertFailsWith(message: String = "", block: () -> Unit): T
fun <T> assertFailsWith(exceptionClass: KClass<T>, message: String = "", block: () -> Unit): T
fun assertFails(message: String = "", block: () -> Unit): Throwable
fun fail(message: String = "", cause: Any = 0): Nothing

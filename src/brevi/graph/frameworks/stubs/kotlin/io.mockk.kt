package io.mockk

fun <T> mockk(vararg others: Any, block: T.() -> Unit = {}): T
fun <T> spyk(objToCopy: T = TODO(), vararg others: Any): T

package org.mockito.kotlin

fun <T> mock(vararg others: Any): T
fun <T> spy(value: T): T
fun <T> verify(mock: T, mode: Any = 0): T

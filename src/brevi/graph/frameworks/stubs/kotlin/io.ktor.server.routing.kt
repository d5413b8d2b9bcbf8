package io.ktor.server.routing

interface Route
interface Routing : Route

fun routing(configuration: Routing.() -> Unit): Routing
fun Route.route(vararg others: Any, build: Route.() -> Unit): Route

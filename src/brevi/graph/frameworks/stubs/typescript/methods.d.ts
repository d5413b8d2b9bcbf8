// The package holds the names of http.METHODS, in lower case.

declare const methods: (
  | "acl" | "bind" | "checkout" | "connect" | "copy" | "delete" | "get" | "head" | "link" | "lock"
  | "m-search" | "merge" | "mkactivity" | "mkcalendar" | "mkcol" | "move" | "notify" | "options"
  | "patch" | "post" | "propfind" | "proppatch" | "purge" | "put" | "query" | "rebind" | "report"
  | "search" | "source" | "subscribe" | "trace" | "unbind" | "unlink" | "unlock" | "unsubscribe"
)[]
export = methods

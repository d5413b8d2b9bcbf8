package maps

import "iter"

func Clone[M any](entries M) M
func All[K any, V any](entries map[K]V) iter.Seq2[K, V]
func Keys[K any, V any](entries map[K]V) iter.Seq[K]
func Values[K any, V any](entries map[K]V) iter.Seq[V]
func Collect[K any, V any](entries iter.Seq2[K, V]) map[K]V

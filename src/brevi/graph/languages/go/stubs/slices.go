package slices

import "iter"

func Clone[S any](items S) S
func Clip[S any](items S) S
func Compact[S any](items S) S
func CompactFunc[S any](items S, same any) S
func Concat[S any](parts ...S) S
func Delete[S any](items S, from, to int) S
func DeleteFunc[S any](items S, drop any) S
func Grow[S any](items S, count int) S
func Insert[S any](items S, at int, more ...any) S
func MaxFunc[E any](items []E, compare any) E
func MinFunc[E any](items []E, compare any) E
func All[E any](items []E) iter.Seq2[int, E]
func Backward[E any](items []E) iter.Seq2[int, E]
func Values[E any](items []E) iter.Seq[E]
func Chunk[S any](items S, size int) iter.Seq[S]
func Collect[E any](items iter.Seq[E]) []E
func Sorted[E any](items iter.Seq[E]) []E
func SortedFunc[E any](items iter.Seq[E], compare any) []E

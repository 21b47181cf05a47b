package verify

// The checks try many pairs of rows and sentences. What they ask of one of a pair is worked out once, and kept in these.

// lazy is a value that is worked out when it is first wanted.
type lazy[V any] struct {
	known bool
	value V
}

func (l *lazy[V]) get(work func() V) V {
	if !l.known {
		l.value, l.known = work(), true
	}
	return l.value
}

// memo is a lazy value for each key.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, work func() V) V {
	value, known := (*m)[key]
	if !known {
		value = work()
		if *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}

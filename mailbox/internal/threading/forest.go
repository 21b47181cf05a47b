package threading

import (
	"cmp"
	"container/heap"
	"slices"
	"sort"

	"t2l/internal/proof/evidence"
)

const none = -1

// Forest holds nodes, and which of them answer which. Nodes are known by their place in it.
type Forest struct {
	nodes  []*Node
	parent []int32
	// set is a union-find structure over the nodes, whose roots are each thread's first in the sources.
	set []int32
}

// New joins nodes by their references, by Outlook's and Gmail's conversation ids, and cautiously by subject.
// No two nodes may share a key.
func New(nodes []*Node) *Forest {
	f := &Forest{nodes: nodes, parent: make([]int32, len(nodes)), set: make([]int32, len(nodes))}
	present := NewPlaces(2 * len(nodes))
	unveiled := unveil(nodes)
	for i, node := range nodes {
		f.parent[i], f.set[i] = none, int32(i)
		present.Set(node.Key, int32(i))
		if node.outlook != nil {
			present.Set(node.outlook.self, int32(i))
		}
	}
	// Messages that name the same absent ancestor or conversation belong together too.
	absent := map[Key]int32{}
	share := func(i int32, key Key) {
		if other, ok := absent[key]; ok {
			f.join(i, other)
		} else if key != 0 {
			absent[key] = i
		}
	}
	for i, node := range nodes {
		i := int32(i)
		if node.outlook != nil {
			share(i, node.outlook.conversation)
			if parent, ok := present.Get(node.outlook.parent); ok {
				f.parent[i] = parent
			}
		}
		for _, key := range node.ancestors {
			if ancestor, ok := present.Get(cmp.Or(unveiled[key], key)); !ok {
				share(i, key)
			} else if ancestor != i {
				f.parent[i] = ancestor
				f.join(i, ancestor)
			}
		}
		if node.gmail != 0 {
			share(i, node.gmail)
		}
	}
	f.joinBySubject()
	return f
}

// unveil returns each node's key by that of its veil, or nil if no mail uses one.
func unveil(nodes []*Node) map[Key]Key {
	if !slices.ContainsFunc(nodes, func(n *Node) bool { return n.veiled }) {
		return nil
	}
	keys := make(map[Key]Key, len(nodes))
	for _, node := range nodes {
		keys[KeyOf(evidence.Veil(node.ID))] = node.Key
	}
	return keys
}

func (f *Forest) root(i int32) int32 {
	for f.set[i] != i {
		f.set[i] = f.set[f.set[i]]
		i = f.set[i]
	}
	return i
}

func (f *Forest) join(a, b int32) {
	a, b = f.root(a), f.root(b)
	f.set[max(a, b)] = min(a, b)
}

// Threads returns each thread's nodes, in the order of the sources.
func (f *Forest) Threads() [][]int32 {
	sizes, count := make([]int32, len(f.nodes)), 0
	for i := range f.nodes {
		sizes[f.root(int32(i))]++
		if f.set[i] == int32(i) {
			count++
		}
	}
	threads, room := make([][]int32, 0, count), make([]int32, len(f.nodes))
	place := make([]int32, len(f.nodes))
	for i, size := range sizes {
		if size > 0 {
			place[i], threads, room = int32(len(threads)), append(threads, room[:0:size]), room[size:]
		}
		at := place[f.root(int32(i))]
		threads[at] = append(threads[at], int32(i))
	}
	return threads
}

// Order sorts one of Threads by time, except that a reply follows its parent whatever the clocks say.
func (f *Forest) Order(thread []int32) {
	if len(thread) == 1 {
		return
	}
	for i, at := range thread[1:] {
		if node := f.nodes[at]; node.when == 0 {
			node.when = f.nodes[thread[i]].when // an undated message stays where it was stored
		}
	}
	earlier := func(a, b int32) int { return cmp.Or(cmp.Compare(f.nodes[a].when, f.nodes[b].when), cmp.Compare(a, b)) }
	slices.SortFunc(thread, earlier)
	if slices.ContainsFunc(thread, func(i int32) bool { return f.parent[i] != none && earlier(i, f.parent[i]) < 0 }) {
		f.putParentsFirst(thread)
	}
}

// putParentsFirst takes the earliest message whose parent has been taken, until none is left.
func (f *Forest) putParentsFirst(thread []int32) {
	byTime, taken := slices.Clone(thread), make([]bool, len(thread))
	children := map[int32][]int{}
	for rank, i := range byTime {
		children[f.parent[i]] = append(children[f.parent[i]], rank)
	}
	ready := rankHeap{children[none]}
	for out, earliest := 0, 0; out < len(thread); {
		if ready.Len() == 0 { // references that run in a circle
			for taken[earliest] {
				earliest++
			}
			ready.Push(earliest)
		}
		if rank := heap.Pop(&ready).(int); !taken[rank] {
			thread[out], taken[rank] = byTime[rank], true
			out++
			for _, child := range children[byTime[rank]] {
				heap.Push(&ready, child)
			}
		}
	}
}

type rankHeap struct{ sort.IntSlice }

func (h *rankHeap) Push(rank any) { h.IntSlice = append(h.IntSlice, rank.(int)) }

func (h *rankHeap) Pop() any {
	last := h.IntSlice[h.Len()-1]
	h.IntSlice = h.IntSlice[:h.Len()-1]
	return last
}

// Time returns the Unix time by which a node is sorted, or 0 if nothing dates it.
func (n *Node) Time() int64 { return n.when }

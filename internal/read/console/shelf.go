package console

import (
	"encoding/binary"
	"math/bits"
)

// probe is one start of a cue, with the ends that must go with it, or one end of a cue that has no start.
type probe struct {
	start  edge
	ends   []edge
	format formatSet
}

func (p *probe) fits(first, last uint64) bool {
	if !p.start.fits(first) {
		return false
	}
	for _, end := range p.ends {
		if end.fits(last) {
			return true
		}
	}
	return len(p.ends) == 0
}

// shelf holds the probes of one byte. Its sieves rule out most of them at once, by
// three of a line's first bytes and by its last two.
type shelf struct {
	probes                                  []probe
	third, fourth, eighth, penult, ultimate sieve
}

// sieve has, for the low bits of a byte, a bit for each probe that allows it. Probes that share one are tried a little more often.
type sieve [32]uint32

func (s *sieve) allow(bit uint32, e edge, shift int) {
	anyByte := byte(e.mask>>shift) == 0
	for b := range s {
		if anyByte || uint64(b) == e.bytes>>shift%32 {
			s[b] |= bit
		}
	}
}

func shelve(place **shelf, p probe) {
	if *place == nil {
		*place = new(shelf)
	}
	s := *place
	bit := uint32(1) << (len(s.probes) % 32)
	s.probes = append(s.probes, p)
	s.third.allow(bit, p.start, 16)
	s.fourth.allow(bit, p.start, 24)
	s.eighth.allow(bit, p.start, 56)
	ends := p.ends
	if len(ends) == 0 {
		ends = []edge{{}}
	}
	for _, end := range ends {
		s.penult.allow(bit, end, 48)
		s.ultimate.allow(bit, end, 56)
	}
}

// sift returns the bits of the probes that a line may fit.
func (s *shelf) sift(first, last uint64) uint32 {
	return s.third[first>>16%32] & s.fourth[first>>24%32] & s.eighth[first>>56%32] & s.penult[last>>48%32] & s.ultimate[last>>56%32]
}

// match tries the probes that sift left, and adds to a set the formats of those that fit.
func (s *shelf) match(left uint32, first, last uint64, set formatSet) formatSet {
	for ; left != 0; left &= left - 1 {
		for i := bits.TrailingZeros32(left); i < len(s.probes); i += 32 {
			if p := &s.probes[i]; set.or(p.format) != set && p.fits(first, last) {
				set = set.or(p.format)
			}
		}
	}
	return set
}

// edge is up to eight bytes at one end of a text. The rest of a longer word is not compared.
type edge struct{ bytes, mask uint64 }

const edgeSize = 8

func (e edge) fits(bytes uint64) bool { return bytes&e.mask == e.bytes }

func startOf(word string) edge {
	first, _ := edgesOf([]byte(word))
	return edge{first, ^uint64(0) >> (8 * max(0, edgeSize-len(word)))}
}

func endOf(word string) edge {
	_, last := edgesOf([]byte(word))
	return edge{last, ^uint64(0) << (8 * max(0, edgeSize-len(word)))}
}

func edgesOf(text []byte) (first, last uint64) {
	if len(text) >= edgeSize {
		return binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[len(text)-edgeSize:])
	}
	for i, b := range text {
		first |= uint64(b) << (8 * i)
	}
	return first, first << (8 * (edgeSize - len(text)))
}

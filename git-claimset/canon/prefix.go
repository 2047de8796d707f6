package canon

import "math/bits"

// Most of a log is hashes and long numbers, so the functions here test eight
// bytes at a time. In the mask called ends, the lowest set bit is the high bit of
// the first byte that is not part of the prefix.

const ones, highs = 0x0101010101010101, 0x8080808080808080

// PlainPrefix returns how many leading bytes of s need no escape in a string.
func PlainPrefix(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		w := word(s[i : i+8])
		if ends := ((w - ones*' ') | ((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones)) &^ w & highs; ends != 0 {
			return i + bits.TrailingZeros64(ends)/8
		}
	}
	for i < len(s) && s[i] >= ' ' && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}

// digitPrefix returns how many leading bytes of s are digits.
func digitPrefix(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		w := word(s[i:i+8]) ^ ones*'0'
		if ends := (w + ones*(0x80-10) | w) & highs; ends != 0 {
			return i + bits.TrailingZeros64(ends)/8
		}
	}
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return i
}

func word(b string) uint64 {
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

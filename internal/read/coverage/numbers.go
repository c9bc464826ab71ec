package coverage

// Number reads a line's number.
func Number(digits []byte) (n int, ok bool) {
	const maxDigits = 10
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		n = 10*n + int(digit-'0')
	}
	return n, len(digits) > 0 && len(digits) <= maxDigits
}

// Hit reads how often something ran, and reports whether it did. Writers
// print counts that have overflowed, and large ones as "1.2e+21".
func Hit(count []byte) (hit, ok bool) {
	for _, c := range count {
		switch {
		case '1' <= c && c <= '9':
			hit, ok = true, true
		case c == '0':
			ok = true
		case c != '-' && c != '+' && c != '.' && c != 'e' && c != 'E':
			return false, false
		}
	}
	return hit, ok
}

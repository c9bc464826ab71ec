package receipt

import (
	"os"
	"path/filepath"
	"strings"
)

const forgotten = ".forgotten"

// IDOf returns the short name by which a person means the receipt in this file.
func IDOf(path string) string {
	if name := ownName.FindStringSubmatch(filepath.Base(path)); name != nil {
		return name[2]
	}
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), Suffix), forgotten)
}

// MarkForgotten renames a receipt, which stays whole, so that IsForgotten holds for it.
func MarkForgotten(path string) error {
	stem := strings.TrimSuffix(strings.TrimSuffix(path, Suffix), forgotten)
	return os.Rename(path, stem+forgotten+Suffix)
}

// IsForgotten reports whether somebody has set the receipt in this file aside.
func IsForgotten(path string) bool { return strings.HasSuffix(path, forgotten+Suffix) }

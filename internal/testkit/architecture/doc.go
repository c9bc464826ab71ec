// Package architecture holds the tests that keep the code in the shape that
// docs/architecture.md describes.
package architecture

// Package inspect compares a study's checkout with its branch and its remote, and restores
// damaged files. It serves verify and doctor.
package inspect

import Checker.Reader.Json

/-! # Parts of a string, as ranges of its bytes

All that is read from strings is ASCII, and this is several times faster than `String.split`. -/

namespace Checker

structure Span where
  text : ByteArray
  (start stop : Nat)

namespace Span

def of (s : String) : Span := ⟨s.toUTF8, 0, s.utf8ByteSize⟩

def size (s : Span) : Nat := s.stop - s.start

/-- The first byte as a character, and NUL if there is none. -/
def first (s : Span) : Char := if s.start < s.stop then Json.peek s.text s.start else '\x00'

def rest (s : Span) : Span := { s with start := s.start + 1 }

def is (s : Span) (word : String) : Bool :=
  s.size == word.utf8ByteSize && s.text.extract s.start s.stop == word.toUTF8

/-- The first position from `i` on whose byte passes the test, or else the end. -/
@[specialize] def find (s : Span) (test : Char → Bool) (i : Nat) : Nat :=
  if i < s.stop ∧ !test (Json.peek s.text i) then s.find test (i + 1) else i
termination_by s.stop - i

def allDigits (s : Span) : Bool := s.find (!·.isDigit) s.start == s.stop

def pieces (s : Span) (separator : Char) : List Span := Id.run do
  let mut found := #[]
  let mut start := s.start
  for _ in [0:s.size + 1] do
    let stop := s.find (· == separator) start
    found := found.push { s with start, stop }
    if stop == s.stop then break
    start := stop + 1
  return found.toList

end Span

end Checker

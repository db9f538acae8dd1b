import Std.Data.HashSet
import Checker.Fault

/-! # A strict JSON reader

`Lean.Json` will not do: it keeps the last of two equal keys, and reads `1.0` as `1`. -/

namespace Checker

inductive Json where
  | null
  | bool (b : Bool)
  | integer (i : Int)
  /-- A number with a fraction or an exponent, which only `remarks` may hold. -/
  | real
  | string (s : String)
  | array (items : Array Json)
  | object (fields : Array (String × Json))

/-- At most 18 digits, after those that make `n`. -/
def fewDigits (text : ByteArray) (n : UInt64) (start : Nat) : Nat → UInt64
  | 0 => n
  | count + 1 => fewDigits text (10 * n + (text[start]!.toUInt64 - 48)) (start + 1) count

/-- As a literal it would be parsed anew at each use. -/
@[noinline] def eighteenDigits : Nat := 10 ^ 18

/-- The number that `count` digits from `start` spell. Halving keeps a long one fast. -/
def digitsValue (text : ByteArray) (start count : Nat) : Nat :=
  if count ≤ 18 then (fewDigits text 0 start count).toNat
  else if count ≤ 1000 then
    digitsValue text start (count - 18) * eighteenDigits + digitsValue text (start + (count - 18)) 18
  else
    let low := count / 2
    digitsValue text start (count - low) * 10 ^ low + digitsValue text (start + (count - low)) low

namespace Json

variable (text : ByteArray)

/-- The byte at `i` as a character, and NUL past the end. -/
@[inline] def peek (i : Nat) : Char := Char.ofUInt8 (if h : i < text.size then text[i] else 0)

@[specialize] def skip (wanted : Char → Bool) (i : Nat) : Nat :=
  if i < text.size ∧ wanted (peek text i) then skip wanted (i + 1) else i
termination_by text.size - i

def skipSpace (i : Nat) : Nat :=
  skip text (fun c => c == ' ' || c == '\n' || c == '\r' || c == '\t') i

def invalid {α : Type} (i : Nat) : Check α := refuse s!"invalid JSON at byte {i}"

/-! Each function reads from position `i`, and returns also the position after what it read. -/

def digits (i : Nat) : Check Nat :=
  let stop := skip text Char.isDigit i
  if stop == i then invalid i else return stop

def number (i : Nat) : Check (Json × Nat) := do
  let start := if peek text i == '-' then i + 1 else i
  let whole ← digits text start
  if peek text start == '0' && whole != start + 1 then invalid i
  let mut stop := whole
  if peek text stop == '.' then stop ← digits text (stop + 1)
  if peek text stop == 'e' || peek text stop == 'E' then
    let signed := peek text (stop + 1) == '+' || peek text (stop + 1) == '-'
    stop ← digits text (if signed then stop + 2 else stop + 1)
  if stop != whole then return (.real, stop)
  expect (whole - start ≤ Limit.digits) s!"a number has more than {Limit.digits} digits"
  let size : Int := digitsValue text start (whole - start)
  return (.integer (if start == i then size else -size), whole)

def hex4 (i : Nat) : Check Nat :=
  (List.range' i 4).foldlM (init := 0) fun n j =>
    match "0123456789abcdef".toList.idxOf? (peek text j).toLower with
    | some digit => return 16 * n + digit
    | none => invalid j

/-- The bytes that follow a backslash. -/
def escape (i : Nat) : Check (Char × Nat) := do
  let short := [('"', '"'), ('\\', '\\'), ('/', '/'), ('b', '\x08'), ('f', '\x0c'), ('n', '\n'),
    ('r', '\r'), ('t', '\t')]
  if let some c := short.lookup (peek text i) then return (c, i + 1)
  if peek text i != 'u' then invalid i
  let high ← hex4 text (i + 1)
  if high < 0xD800 || 0xE000 ≤ high then return (.ofNat high, i + 5)
  if high < 0xDC00 && peek text (i + 5) == '\\' && peek text (i + 6) == 'u' then
    let low ← hex4 text (i + 7)
    if 0xDC00 ≤ low && low < 0xE000 then
      return (.ofNat (0x10000 + (high - 0xD800) * 0x400 + (low - 0xDC00)), i + 11)
  -- JSON allows half a surrogate pair, which is no character. Only a remark can hold one.
  return ('\uFFFD', i + 5)

def quoted (start : Nat) : Check (String × Nat) := do
  if peek text start != '"' then invalid start
  let mut i := start + 1
  let mut s := ""
  for _ in [0:text.size] do
    let stop := skip text (fun c => c != '"' && c != '\\' && ' ' ≤ c) i
    let some run := String.fromUTF8? (text.extract i stop) | refuse s!"invalid UTF-8 after byte {i}"
    s := if s.isEmpty then run else s ++ run
    if peek text stop == '"' then return (s, stop + 1)
    if peek text stop != '\\' then invalid stop
    let (c, next) ← escape text (stop + 1)
    s := s.push c
    i := next
  invalid i

/-- Items joined by commas, up to the bracket `close`. -/
@[specialize] def sequence {α : Type} (item : Nat → Check (α × Nat)) (close : Char) (start : Nat) :
    Check (Array α × Nat) := do
  let mut i := skipSpace text start
  let mut items := #[]
  if peek text i == close then return (items, i + 1)
  for _ in [0:text.size] do
    let (a, next) ← item i
    items := items.push a
    i := skipSpace text next
    if peek text i == close then return (items, i + 1)
    if peek text i != ',' then invalid i
    i := skipSpace text (i + 1)
  invalid i

def word (spelling : String) (value : Json) (i : Nat) : Check (Json × Nat) :=
  let stop := i + spelling.utf8ByteSize
  if text.extract i stop == spelling.toUTF8 then return (value, stop) else invalid i

def value (depth i : Nat) : Check (Json × Nat) :=
  match depth with
  | 0 => refuse s!"the JSON is nested more than {Limit.nesting} deep"
  | depth + 1 =>
    match peek text i with
    | 'n' => word text "null" .null i
    | 't' => word text "true" (.bool true) i
    | 'f' => word text "false" (.bool false) i
    | '"' => do let (s, next) ← quoted text i; return (.string s, next)
    | '[' => do
      let (items, next) ← sequence text (value depth) ']' (i + 1)
      return (.array items, next)
    | '{' => do
      let field (i : Nat) := do
        let (key, next) ← quoted text i
        let colon := skipSpace text next
        if peek text colon != ':' then invalid colon
        let (v, next) ← value depth (skipSpace text (colon + 1))
        return ((key, v), next)
      let (fields, next) ← sequence text field '}' (i + 1)
      expect ((Std.HashSet.ofArray (fields.map (·.1))).size == fields.size)
        s!"the object at byte {i} has a duplicate key"
      return (.object fields, next)
    | _ => number text i

def parse : Check Json := do
  let byteOrderMark := "\uFEFF".toUTF8
  let start := if text.extract 0 byteOrderMark.size == byteOrderMark then byteOrderMark.size else 0
  let (json, stop) ← value text Limit.nesting (skipSpace text start)
  if skipSpace text stop != text.size then invalid stop
  return json

/-! ## Values of an expected type -/

def toBool : Json → Check Bool
  | .bool b => return b
  | _ => refuse "expected true or false"

def toInt : Json → Check Int
  | .integer i => return i
  | _ => refuse "expected an integer"

def toNat (json : Json) : Check Nat := do
  let i ← json.toInt
  expect (0 ≤ i) "expected a natural number"
  return i.toNat

def toText : Json → Check String
  | .string s => return s
  | _ => refuse "expected a string"

def toArray {α : Type} (read : Json → Check α) : Json → Check (Array α)
  | .array items => items.mapIdxM fun i item => within (toString i) (read item)
  | _ => refuse "expected a list"

def toList {α : Type} (read : Json → Check α) (json : Json) : Check (List α) :=
  Array.toList <$> json.toArray read

def toPair {α β : Type} (first : Json → Check α) (second : Json → Check β) : Json → Check (α × β)
  | .array #[a, b] => return (← first a, ← second b)
  | _ => refuse "expected a list of two"

def orNull {α : Type} (read : Json → Check α) : Json → Check (Option α)
  | .null => return none
  | json => some <$> read json

def fields : Json → Check (Array (String × Json))
  | .object fields => return fields
  | _ => refuse "expected an object"

/-- Refuse an object with any other key. -/
def only (json : Json) (keys : List String) : Check Unit := do
  for (key, _) in ← json.fields do
    expect (keys.contains key) s!"unknown key {(key.take 40).toString.quote}"

def get {α : Type} (json : Json) (key : String) (read : Json → Check α)
    (default : Option α := none) : Check α := do
  match (← json.fields).find? (·.1 == key), default with
  | some (_, v), _ => within key (read v)
  | none, some a => return a
  | none, none => refuse s!"missing key {key.quote}"

end Json

end Checker

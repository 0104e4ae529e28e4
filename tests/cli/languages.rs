//! Each contest language, with its real compiler and in the sandbox.

use crate::support::Workspace;

/// `program` prints `ok` for the input 0, crashes on `crash_line` for 1, and hoards memory for 2.
fn gets_every_verdict(language: &str, extension: &str, program: &str, crash_line: Option<u32>) {
    let w = Workspace::empty();
    w.judge(&format!("new sum --lang {language}")).exits(0);
    assert_eq!(w.verdicts("run sum -t 60"), "AC");

    for (input, name) in ["p/0", "p/1", "p/2"].into_iter().enumerate() {
        w.case(name, format!("{input}\n"), "ok\n");
    }
    let source = format!("solutions/p.{extension}");
    w.write(&source, program);
    assert_eq!(w.verdicts("run p -t 60 --memory-limit 200"), "AC RE MLE");
    if let Some(line) = crash_line {
        let cases = w.judge("run p -t 60 --case 1 --debug --json").cases();
        let crash = &cases[0]["detail"]["crash"];
        assert_eq!(
            (crash["file"].as_str(), &crash["line"]),
            (Some(&*source), &line.into()),
            "{cases:?}"
        );
    }

    w.write(&source, "this is ) no program (");
    assert_eq!(w.judge("run p --json").exits(1).json()["results"][0]["verdict"], "CE");
}

#[test]
fn go() {
    needs!("go");
    let program = r#"package main
import "fmt"
func main() {
    var n int
    fmt.Scan(&n)
    var hoard [][]byte
    for n == 2 && len(hoard) < 1000 { b := make([]byte, 1<<20); for i := range b { b[i] = 1 }; hoard = append(hoard, b) }
    fmt.Println([]string{"ok"}[n])
}"#;
    gets_every_verdict("go", "go", program, Some(8));
}

#[test]
fn kotlin() {
    needs!("kotlinc", "java");
    let program = r#"fun main() {
    val n = readLine()!!.trim().toInt()
    val hoard = List(if (n == 2) 1000 else 0) { ByteArray(1 shl 20) }
    println(arrayOf("ok")[n + hoard.size])
}"#;
    gets_every_verdict("kotlin", "kt", program, Some(4));
}

#[test]
fn javascript() {
    needs!("node");
    let program = r#"const n = Number(require("fs").readFileSync(0, "utf8"));
const hoard = Array.from({ length: n == 2 ? 1000 : 0 }, () => new Uint8Array(1 << 20).fill(1));
console.log(["ok"][n + hoard.length].trim());"#;
    gets_every_verdict("javascript", "js", program, Some(3));
}

#[test]
fn csharp() {
    needs!("mcs", "mono");
    let program = r#"class Program { static void Main() {
    int n = int.Parse(System.Console.ReadLine());
    var hoard = new byte[n == 2 ? 1000 : 0][];
    for (int i = 0; i < hoard.Length; i++) { hoard[i] = new byte[1 << 20]; for (int j = 0; j < 1 << 20; j += 512) hoard[i][j] = 1; }
    System.Console.WriteLine(new[] { "ok" }[n + hoard.Length]);
} }"#;
    gets_every_verdict("csharp", "cs", program, Some(5));
}

#[test]
fn pypy() {
    needs!("pypy3");
    let program = "import __pypy__\nn = int(input())\nhoard = [bytearray(b'x' * 2**20) for _ in range(1000 * (n == 2))]\nprint(['ok'][n])";
    gets_every_verdict("pypy", "pypy", program, Some(4));

    let w = Workspace::empty();
    w.case("p/1", "0\n", "ok\n").write("solutions/p.py", program);
    assert_eq!(w.verdicts("run p -t 60 --lang pypy"), "AC");
}

#[test]
fn haskell() {
    needs!("ghc");
    let program = r#"main = do
  n <- readLn :: IO Int
  let hoard = [1 .. n * 15000000]
  case n of
    0 -> putStrLn "ok"
    1 -> error "no"
    _ -> print (sum (reverse hoard))"#;
    gets_every_verdict("haskell", "hs", program, Some(6));
}

#[test]
fn ocaml() {
    needs!("ocamlopt");
    let program = r#"let n = Scanf.scanf " %d" (fun n -> n)
let hoard = Array.init (if n = 2 then 1000 else 0) (fun _ -> Bytes.make 1048576 'x')
let () = print_endline [| "ok" |].(n + Array.length hoard)"#;
    gets_every_verdict("ocaml", "ml", program, Some(3));
}

#[test]
fn pascal() {
    needs!("fpc");
    let program = "var n, i: LongInt; hoard: Pointer;
begin
  Read(n);
  if n = 2 then for i := 1 to 1000 do begin GetMem(hoard, 1048576); FillChar(hoard^, 1048576, 1) end;
  if 1 div (1 - n) = 1 then WriteLn('ok');
end.";
    gets_every_verdict("pascal", "pas", program, Some(5));
}

#[test]
fn ruby() {
    needs!("ruby");
    let program = "n = gets.to_i\nhoard = Array.new(n == 2 ? 1000 : 0) { 'x' * 2**20 }\nputs ['ok'].fetch(n + hoard.size)";
    gets_every_verdict("ruby", "rb", program, Some(3));
}

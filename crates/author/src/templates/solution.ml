(* {problem}: reads a count and that many numbers, and prints their sum. *)

let read_number () : int = Scanf.scanf " %d" (fun value -> value)

let () =
  let n = read_number () in
  let values = Array.init n (fun _ -> read_number ()) in
  Printf.printf "%d\n" (Array.fold_left ( + ) 0 values)

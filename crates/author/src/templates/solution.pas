// {problem}: reads a count and that many numbers, and prints their sum.

var
  n, i: LongInt;
  value, sum: Int64;

begin
  Read(n);
  sum := 0;
  for i := 1 to n do
  begin
    Read(value);
    sum := sum + value;
  end;
  WriteLn(sum);
end.

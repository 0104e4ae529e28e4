read -r a b && test -n "$b"

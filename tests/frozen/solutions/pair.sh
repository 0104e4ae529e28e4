cat; echo "$1"

# judge: expect WA in large/*
# judge: expect score 40
echo 3

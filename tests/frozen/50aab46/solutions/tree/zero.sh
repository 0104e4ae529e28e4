# judge: expect WA
echo 0

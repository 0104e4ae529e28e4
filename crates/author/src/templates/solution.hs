-- {problem}: reads a count and that many numbers, and prints their sum.

import qualified Data.ByteString.Char8 as Bytes
import Data.Maybe (mapMaybe)

main :: IO ()
main = do
  n : values <- map fst . mapMaybe Bytes.readInt . Bytes.words <$> Bytes.getContents
  print (sum (take n values))

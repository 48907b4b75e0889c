-- | An immutable byte buffer. Every append copies it: quick, but it allocates a great deal.
module Buffer (Buffer, empty, append, size) where

import qualified Data.ByteString.Char8 as Bytes

newtype Buffer = Buffer Bytes.ByteString

empty :: Buffer
empty = Buffer Bytes.empty

append :: Buffer -> String -> Buffer
append (Buffer bytes) text = Buffer (bytes <> Bytes.pack text)

size :: Buffer -> Int
size (Buffer bytes) = Bytes.length bytes

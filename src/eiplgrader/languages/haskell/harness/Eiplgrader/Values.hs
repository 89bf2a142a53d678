{-# LANGUAGE FlexibleContexts, FlexibleInstances, OverloadedStrings, ScopedTypeVariables #-}
{-# LANGUAGE DefaultSignatures #-}

-- | Tokens to typed arguments, and typed results to JSON.
module Eiplgrader.Values
  (Token (..), Mismatch (..), Plain (..), Json, readToken, text, list) where

import Control.Exception
import Data.Array (Array)
import Data.Array.Unboxed (IArray, UArray, elems, listArray)
import Data.Ix (Ix)
import qualified Data.ByteString.Builder as Builder
import qualified Data.ByteString.Char8 as Bytes
import Data.Char (ord)
import Data.Foldable (toList)
import Data.IORef
import Data.Int
import qualified Data.IntMap as IntMap
import qualified Data.IntSet as IntSet
import Data.List (intersperse)
import Data.List.NonEmpty (NonEmpty, nonEmpty)
import qualified Data.Map as Map
import Data.Ratio (Ratio, approxRational)
import qualified Data.Sequence as Seq
import qualified Data.Set as Set
import qualified Data.Text as Text
import Data.Text.Encoding (decodeUtf8With)
import Data.Text.Encoding.Error (lenientDecode)
import Data.Word
import GHC.Float (double2Float, float2Double)
import Numeric (showHex)
import Numeric.Natural (Natural)
import System.IO.Unsafe (unsafePerformIO)

data Token
  = Null | Truth Bool | Whole Integer | Fraction Double | Letters String
  | Items [Token] | Pairs [(Token, Token)]

type Json = Builder.Builder

newtype Mismatch = Mismatch String deriving Show
instance Exception Mismatch

readToken :: Bytes.ByteString -> (Token, Bytes.ByteString)
readToken input = case Bytes.head word of
  'n' -> (Null, rest)
  't' -> (Truth True, rest)
  'f' -> (Truth False, rest)
  'i' -> (Whole number, rest)
  'd' -> (Fraction (read (Bytes.unpack (Bytes.tail word))), rest)
  's' -> (Letters (fromUtf8 (Bytes.take size rest)), Bytes.drop (size + 1) rest)
  'l' -> several Items size [] rest
  _ -> several (Pairs . paired) (2 * size) [] rest
  where
    word = Bytes.takeWhile (/= ' ') input
    rest = Bytes.drop (Bytes.length word + 1) input
    number = maybe 0 fst (Bytes.readInteger (Bytes.tail word))
    size = fromInteger number :: Int
    fromUtf8 = Text.unpack . decodeUtf8With lenientDecode
    several make 0 done left = (make (reverse done), left)
    several make count done left = case readToken left of
      (token, after) -> several make (count - 1) (token : done) after
    paired (key : value : others) = (key, value) : paired others
    paired _ = []

refuse :: String -> Token -> IO a
refuse wanted token = throwIO (Mismatch (found ++ " does not fit " ++ wanted))
  where
    found = case token of
      Null -> "null"
      Truth truth -> show truth
      Whole number -> show number
      Fraction number -> show number
      Letters _ -> "a string"
      Items items -> "a list of " ++ show (length items)
      Pairs _ -> "a map"

text :: String -> Json
text letters = "\"" <> foldMap escaped letters <> "\""
  where
    escaped letter
      | letter < ' ' || letter == '"' || letter == '\\' || isSurrogate letter =
          "\\u" <> Builder.word16HexFixed (fromIntegral (ord letter))
      | otherwise = Builder.charUtf8 letter
    isSurrogate letter = letter >= '\xD800' && letter <= '\xDFFF'

list :: [Json] -> Json
list items = "[" <> mconcat (intersperse "," items) <> "]"

tagged :: Json -> Json -> Json
tagged tag content = "{\"" <> tag <> "\":" <> content <> "}"

-- | The defaults are those of an integer type.
class Plain a where
  decode :: Token -> IO a
  default decode :: Integral a => Token -> IO a
  decode (Whole number) | toInteger fitted == number = pure fitted
    where fitted = fromInteger number
  decode token = refuse "the function's integer type" token

  encode :: a -> Json
  default encode :: Integral a => a -> Json
  encode = encode . toInteger

  -- As with showList, these two let a list of Char be a string.
  decodeList :: Token -> IO [a]
  decodeList (Items items) = mapM decode items
  decodeList token = refuse "a list" token

  encodeList :: [a] -> Json
  encodeList = list . map encode

  -- | Whether a function can change a value of this type.
  mutable :: a -> Bool
  mutable _ = False

instance Plain Int
instance Plain Int8
instance Plain Int16
instance Plain Int32
instance Plain Int64
instance Plain Word
instance Plain Word8
instance Plain Word16
instance Plain Word32
instance Plain Word64

instance Plain Natural where
  decode (Whole number) | number >= 0 = pure (fromInteger number)
  decode token = refuse "Natural" token

instance Plain Integer where
  encode number
    | abs number < longestDecimal = Builder.integerDec number
    | otherwise = tagged "int" (text (['-' | number < 0] ++ showHex (abs number) ""))

longestDecimal :: Integer
longestDecimal = 2 ^ (2000 :: Int)

instance Plain Double where
  decode (Fraction number) = pure number
  decode (Whole number) = pure (fromInteger number)
  decode token = refuse "a floating-point type" token
  encode = Builder.string7 . show

instance Plain Float where
  decode = fmap double2Float . decode
  encode = tagged "f32" . encode . float2Double

instance Integral a => Plain (Ratio a) where
  decode (Whole number) = pure (fromInteger number)
  decode token = do
    number :: Double <- decode token
    pure (fromRational (approxRational number (abs number * 1e-15)))
  encode ratio = encode (realToFrac ratio :: Double)

instance Plain Bool where
  decode (Truth truth) = pure truth
  decode token = refuse "Bool" token
  encode truth = if truth then "true" else "false"

instance Plain () where
  decode Null = pure ()
  decode token = refuse "()" token
  encode () = "null"

instance Plain Char where
  decode (Letters [letter]) = pure letter
  decode token = refuse "Char" token
  encode letter = text [letter]
  decodeList (Letters letters) = pure letters
  decodeList (Items items) = mapM decode items
  decodeList token = refuse "String" token
  encodeList = text

instance Plain Text.Text where
  decode = fmap Text.pack . decode
  encode = text . Text.unpack

instance Plain a => Plain [a] where
  decode = decodeList
  encode = encodeList

instance Plain a => Plain (Maybe a) where
  decode Null = pure Nothing
  decode token = Just <$> decode token
  encode = maybe "null" encode

instance (Show e, Plain a) => Plain (Either e a) where
  decode = fmap Right . decode
  encode = either (\cause -> errorWithoutStackTrace ("Left " ++ show cause)) encode

instance Plain a => Plain (IORef a) where
  decode token = decode token >>= newIORef
  encode = encode . unsafePerformIO . readIORef
  mutable _ = True

instance Plain a => Plain (Seq.Seq a) where
  decode = fmap Seq.fromList . decode
  encode = list . map encode . toList

instance Plain a => Plain (NonEmpty a) where
  decode token = decode token >>= maybe (refuse "NonEmpty" token) pure . nonEmpty
  encode = list . map encode . toList

fromZero :: (IArray array a, Ix i, Num i) => [a] -> array i a
fromZero items = listArray (0, fromIntegral (length items) - 1) items

instance (Ix i, Num i, Plain a) => Plain (Array i a) where
  decode = fmap fromZero . decode
  encode = list . map encode . elems

instance (Ix i, Num i, IArray UArray a, Plain a) => Plain (UArray i a) where
  decode = fmap fromZero . decode
  encode = list . map encode . elems

instance (Ord a, Plain a) => Plain (Set.Set a) where
  decode = fmap Set.fromList . decode
  encode = tagged "set" . list . map encode . toList

instance Plain IntSet.IntSet where
  decode = fmap IntSet.fromList . decode
  encode = encode . Set.fromList . IntSet.toList

instance (Ord k, Plain k, Plain a) => Plain (Map.Map k a) where
  decode (Pairs pairs) = Map.fromList <$> mapM (\(k, a) -> decode (Items [k, a])) pairs
  decode token = refuse "a Map" token
  encode = tagged "map" . list . map (\(k, a) -> list [encode k, encode a]) . Map.toList

instance Plain a => Plain (IntMap.IntMap a) where
  decode = fmap (IntMap.fromList . Map.toList) . decode
  encode = encode . Map.fromList . IntMap.toList

tuple :: [Json] -> Json
tuple = tagged "tuple" . list

instance (Plain a, Plain b) => Plain (a, b) where
  decode (Items [a, b]) = (,) <$> decode a <*> decode b
  decode token = refuse "a pair" token
  encode (a, b) = tuple [encode a, encode b]

instance (Plain a, Plain b, Plain c) => Plain (a, b, c) where
  decode (Items [a, b, c]) = (,,) <$> decode a <*> decode b <*> decode c
  decode token = refuse "a tuple of 3" token
  encode (a, b, c) = tuple [encode a, encode b, encode c]

instance (Plain a, Plain b, Plain c, Plain d) => Plain (a, b, c, d) where
  decode (Items [a, b, c, d]) = (,,,) <$> decode a <*> decode b <*> decode c <*> decode d
  decode token = refuse "a tuple of 4" token
  encode (a, b, c, d) = tuple [encode a, encode b, encode c, encode d]

instance (Plain a, Plain b, Plain c, Plain d, Plain e) => Plain (a, b, c, d, e) where
  decode (Items [a, b, c, d, e]) =
    (,,,,) <$> decode a <*> decode b <*> decode c <*> decode d <*> decode e
  decode token = refuse "a tuple of 5" token
  encode (a, b, c, d, e) = tuple [encode a, encode b, encode c, encode d, encode e]

instance (Plain a, Plain b, Plain c, Plain d, Plain e, Plain f) => Plain (a, b, c, d, e, f) where
  decode (Items [a, b, c, d, e, f]) =
    (,,,,,) <$> decode a <*> decode b <*> decode c <*> decode d <*> decode e <*> decode f
  decode token = refuse "a tuple of 6" token
  encode (a, b, c, d, e, f) = tuple [encode a, encode b, encode c, encode d, encode e, encode f]

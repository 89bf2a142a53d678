{-# LANGUAGE MagicHash, OverloadedStrings, UnboxedTuples #-}

-- | Loads one compiled program with the runtime's own linker, and makes the calls on its input.
module Main (main) where

import Control.Exception
import Control.Monad (unless)
import Data.ByteString.Builder (toLazyByteString)
import qualified Data.ByteString.Char8 as Bytes
import qualified Data.ByteString.Lazy as Lazy
import Eiplgrader.Entry
import Eiplgrader.Values
import Foreign.C
import GHC.Exts (Ptr (..), addrToAny#)
import GHC.IO.Handle.FD (fdToHandle)
import Foreign.Ptr (nullPtr)
import System.IO (hFlush)

foreign import ccall unsafe initLinker :: IO ()
foreign import ccall unsafe loadObj :: CString -> IO Int
foreign import ccall unsafe resolveObjs :: IO Int
foreign import ccall unsafe lookupSymbol :: CString -> IO (Ptr ())

main :: IO ()
main = do
  results <- fdToHandle 3
  (Items calls, _) <- readToken <$> Bytes.getContents
  let send line = Lazy.hPut results (line <> "\n") >> hFlush results
  loaded <- load
  mapM_ (\call -> maybe (pure unloadable) (report call) loaded >>= send) calls
  where
    unloadable = "[\"compile\",\"a foreign import names a function that does not exist\"]"

load :: IO (Maybe Entry)
load = do
  initLinker
  found <- withCString "Solution.o" loadObj
  resolved <- resolveObjs
  pointer@(Ptr address) <- withCString "Solution_eiplgraderEntry_closure" lookupSymbol
  pure $ if found == 0 || resolved == 0 || pointer == nullPtr
    then Nothing
    else case addrToAny# address of (# closure #) -> Just closure

report :: Token -> Entry -> IO Lazy.ByteString
report (Items [Truth wantsArgument, _, Items arguments]) (Entry count call)
  | count /= length arguments = forced ["\"arity\"", encode count]
  | otherwise = handle failure $ do
      (result, argument) <- call arguments
      let changed = if wantsArgument then argument else Nothing
      forced ["\"ok\"", result, maybe "null" (list . pure) changed]
report _ _ = fail "the calls could not be read"

-- | An exception or a loop may hide anywhere in a lazy result, so it is rendered before it is sent.
forced :: [Json] -> IO Lazy.ByteString
forced fields = do
  let line = toLazyByteString (list fields)
  unless (Lazy.null (Lazy.drop (64 * 1024 * 1024) line)) $
    errorWithoutStackTrace "the result is endless, or longer than 64 MiB"
  pure line

failure :: SomeException -> IO Lazy.ByteString
failure exception = handle failure $ forced $ case fromException exception of
  Just (Mismatch details) -> ["\"mismatch\"", text details]
  Nothing -> ["\"error\"", text (take 2000 (displayException exception))]

identity: |
  foo :: $TYPE -> $TYPE
  foo x = x
types:
  - Int
  - Word8
  - Double
  - Float
  - Bool
  - Char
  - String
  - Text
  - "[[Int]]"
  - "[[Char]]"
  - Set String
  - Map Int [Double]
  - (Int, String, Maybe Bool)
  - Maybe [Int]
nul_in_strings: true
extremes:
  Integer: -123456789012345678901234567890123456789012345678901234567890
  Word64: 18446744073709551615
  Double: 5.0e-324
list_of_int: "[Int]"

commented: |
  {-# LANGUAGE LambdaCase #-} -- DROP
  {- DROP {- DROP -} -}
  -- | DROP
  foo :: Int -> Int -> Int
  foo a b = a + b -- DROP
    where noteKEEP = "-- KEEP {- KEEP -}"
  {-# NOINLINE foo #-}
habits: |
  module Main (main) where

  import Data.List.Split (splitOn)

  foo :: Int -> Int -> Int
  foo a b = trace "[\"ok\", 0, null]" (foldl' (+) 0 (Map.elems (Map.fromList [(1, a), (2, b)])))

  main :: IO ()
  main = print (foo "one" 2)

  print (foo 1 2)
counts_calls: |
  import System.IO.Unsafe
  calls :: IORef Int
  calls = unsafePerformIO (newIORef 0)
  foo :: Int -> Int -> IO Int
  foo a b = modifyIORef calls (+ 1) >> (\n -> a + b + n - 1) <$> readIORef calls
moody: |
  import System.Exit
  import System.Posix.Process
  foo :: Int -> Int -> IO Int
  foo 1 _ = pure (head [])
  foo 2 _ = exitImmediately ExitSuccess >> pure 0
  foo 3 b = pure (until (< 0) (`mod` 7) b)
  foo a b = pure (a + b)
broken_on_line_3: |
  foo :: Int -> Int -> Int
  foo a b = total
    where total = a + ) b
one_parameter: |
  foo :: Int -> Int
  foo = negate
eats_memory: |
  foo :: Int -> Int -> Int
  foo a b = length kept + length (head kept `seq` kept)
    where kept = [T.replicate 1000000 (T.pack (show n)) | n <- [a ..]] >>= \t -> t `seq` [t]
compiler_reads_file: |
  {-# LANGUAGE TemplateHaskell #-}
  import Language.Haskell.TH
  foo :: Int -> Int -> Int
  foo a b = $(runIO (readFile "$PATH") >>= fail)
compiler_eats_memory: |
  {-# LANGUAGE DataKinds, TypeFamilies, TypeOperators, UndecidableInstances #-}
  import Data.Proxy
  import GHC.TypeLits
  type family Doubled (n :: Nat) (s :: Symbol) :: Symbol where
    Doubled 0 s = s
    Doubled n "" = ""
    Doubled n s = Doubled (n - 1) (AppendSymbol s s)
  foo :: Int -> Int -> Int
  foo a b = length (symbolVal (Proxy :: Proxy (Doubled 40 "x")))

# A pure function changes its argument by giving back the new one.
doubles_in_place: |
  foo :: [Int] -> [Int]
  foo = map (* 2)

reads_file: |
  foo :: String -> IO Int
  foo path = fromEnum . not . null <$> readFile path
creates_file: |
  foo :: String -> IO Int
  foo path = 1 <$ writeFile path ""
connects: |
  import Foreign
  import Foreign.C
  foreign import ccall socket :: CInt -> CInt -> CInt -> IO CInt
  foreign import ccall connect :: CInt -> Ptr Word8 -> CInt -> IO CInt
  foo :: Int -> IO Int
  foo port = do
    descriptor <- socket 2 1 0
    let address = [2, 0, port `div` 256, port `mod` 256, 127, 0, 0, 1] ++ replicate 8 0
    withArray (map fromIntegral address) $ \p -> (+ 1) . fromIntegral <$> connect descriptor p 16
starts_process: |
  import System.Process
  foo :: String -> IO Int
  foo path = 1 <$ callProcess path []
finds_variable: |
  import System.Environment
  foo :: String -> IO Int
  foo name = length <$> lookupEnv name

{-# LANGUAGE ConstraintKinds, DataKinds, FlexibleContexts, FlexibleInstances #-}
{-# LANGUAGE IncoherentInstances, TypeFamilies, TypeOperators, UndecidableInstances #-}

-- | Gives the type variables of a function the types of its test, and leaves all else alone.
--
-- The solver walks a list of (pass, test's type, function's type). A type that it knows matches
-- one of the instances below, so only a variable reaches the general one, which binds it.
module Eiplgrader.Pin (Pinned) where

import Data.Array (Array)
import Data.Array.Unboxed (UArray)
import Data.IORef (IORef)
import Data.Int
import Data.IntMap (IntMap)
import Data.IntSet (IntSet)
import Data.Kind (Type)
import Data.List.NonEmpty (NonEmpty)
import Data.Map (Map)
import Data.Ratio (Ratio)
import Data.Sequence (Seq)
import Data.Set (Set)
import Data.Text (Text)
import Data.Word
import Numeric.Natural (Natural)

-- Floats go first: a variable that stands for both 2 and 2.5 must be able to hold them.
data Pass = Floats | Others

type Pinned test function = Pin '[ '( 'Floats, test, function), '( 'Others, test, function)]

type family Chosen (pass :: Pass) test variable where
  Chosen 'Others test _ = test
  Chosen 'Floats Double _ = Double
  Chosen 'Floats [Double] _ = [Double]
  Chosen 'Floats _ variable = variable

-- A type's last argument, and the type without it. Where the test has none, Integer serves.
type family Last (test :: Type) :: Type where
  Last (_ (a :: Type)) = a
  Last _ = Integer

type family Init (test :: Type) :: Type where
  Init (_ (a :: Type) (b :: Type) (c :: Type) (d :: Type) (_ :: Type)) = (a, b, c, d)
  Init (_ (a :: Type) (b :: Type) (c :: Type) (_ :: Type)) = (a, b, c)
  Init (_ (a :: Type) (b :: Type) (_ :: Type)) = (a, b)
  Init (_ (a :: Type) (_ :: Type)) = a
  Init [a] = a
  Init _ = Integer

class Pin (work :: [(Pass, Type, Type)])

instance Pin '[]
instance (a ~ Chosen p t a, Pin rest) => Pin ('(p, t, a) : rest)

instance Pin ('(p, Init t, a) : '(p, Last t, b) : rest) => Pin ('(p, t, a -> b) : rest)
instance Pin ('(p, Init t, a) : '(p, Last t, b) : rest) => Pin ('(p, t, Map a b) : rest)
instance Pin ('(p, Init t, a) : '(p, Last t, b) : rest) => Pin ('(p, t, (a, b)) : rest)
instance Pin ('(p, Init t, (a, b)) : '(p, Last t, c) : rest) => Pin ('(p, t, (a, b, c)) : rest)
instance Pin ('(p, Init t, (a, b, c)) : '(p, Last t, d) : rest) =>
  Pin ('(p, t, (a, b, c, d)) : rest)
instance Pin ('(p, Init t, (a, b, c, d)) : '(p, Last t, e) : rest) =>
  Pin ('(p, t, (a, b, c, d, e)) : rest)
instance Pin rest => Pin ('(p, t, (a, b, c, d, e, f)) : rest)

instance Pin ('(p, Last t, a) : rest) => Pin ('(p, t, [a]) : rest)
instance Pin ('(p, Last t, a) : rest) => Pin ('(p, t, Seq a) : rest)
instance Pin ('(p, Last t, a) : rest) => Pin ('(p, t, NonEmpty a) : rest)
instance Pin ('(p, Last t, a) : rest) => Pin ('(p, t, Set a) : rest)
instance Pin ('(p, Last t, a) : rest) => Pin ('(p, t, IntMap a) : rest)
instance Pin ('(p, Int, i) : '(p, Last t, a) : rest) => Pin ('(p, t, Array i a) : rest)
instance Pin ('(p, Int, i) : '(p, Last t, a) : rest) => Pin ('(p, t, UArray i a) : rest)

type family Present (test :: Type) :: Type where
  Present (Maybe a) = a
  Present a = a

instance Pin ('(p, Present t, a) : rest) => Pin ('(p, t, Maybe a) : rest)
instance Pin ('(p, t, a) : '(p, String, e) : rest) => Pin ('(p, t, Either e a) : rest)
instance Pin ('(p, t, a) : rest) => Pin ('(p, t, IO a) : rest)
instance Pin ('(p, t, a) : rest) => Pin ('(p, t, IORef a) : rest)
instance Pin ('(p, Integer, a) : rest) => Pin ('(p, t, Ratio a) : rest)

instance Pin rest => Pin ('(p, t, ()) : rest)
instance Pin rest => Pin ('(p, t, Bool) : rest)
instance Pin rest => Pin ('(p, t, Char) : rest)
instance Pin rest => Pin ('(p, t, Text) : rest)
instance Pin rest => Pin ('(p, t, Double) : rest)
instance Pin rest => Pin ('(p, t, Float) : rest)
instance Pin rest => Pin ('(p, t, Integer) : rest)
instance Pin rest => Pin ('(p, t, Natural) : rest)
instance Pin rest => Pin ('(p, t, Int) : rest)
instance Pin rest => Pin ('(p, t, Int8) : rest)
instance Pin rest => Pin ('(p, t, Int16) : rest)
instance Pin rest => Pin ('(p, t, Int32) : rest)
instance Pin rest => Pin ('(p, t, Int64) : rest)
instance Pin rest => Pin ('(p, t, Word) : rest)
instance Pin rest => Pin ('(p, t, Word8) : rest)
instance Pin rest => Pin ('(p, t, Word16) : rest)
instance Pin rest => Pin ('(p, t, Word32) : rest)
instance Pin rest => Pin ('(p, t, Word64) : rest)
instance Pin rest => Pin ('(p, t, IntSet) : rest)

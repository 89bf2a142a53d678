{-# LANGUAGE FlexibleContexts, FlexibleInstances, ScopedTypeVariables, TypeFamilies #-}
{-# LANGUAGE UndecidableInstances #-}

-- | All that the line added to a program refers to.
module Eiplgrader.Entry
  ( Entry (..), entry, pinnedEntry, Proxy (..)
  , Bool, Char, Double, Int, Integer, Map, Maybe, Set, String
  ) where

import Data.Map (Map)
import Data.Proxy (Proxy (..))
import Data.Set (Set)
import Eiplgrader.Pin (Pinned)
import Eiplgrader.Values

-- | A function's parameter count, and a call to it. The call gives the result and, if the function
-- could change it, the first argument.
data Entry = Entry Int ([Token] -> IO (Json, Maybe Json))

entry :: forall f. Function f => f -> Entry
entry function = Entry (arity (Proxy :: Proxy f)) (apply function)

pinnedEntry :: (Pinned test f, Function f) => Proxy test -> f -> Entry
pinnedEntry _ = entry

class Function f where
  arity :: Proxy f -> Int
  arity _ = 0
  apply :: f -> [Token] -> IO (Json, Maybe Json)

instance (Plain a, Function f) => Function (a -> f) where
  arity _ = 1 + arity (Proxy :: Proxy f)
  apply function tokens = do
    argument <- decode (head tokens)
    (result, _) <- apply (function argument) (drop 1 tokens)
    pure (result, if mutable argument then Just (encode argument) else Nothing)

instance Plain a => Function (IO a) where
  apply action tokens = action >>= \result -> apply' result tokens

instance {-# OVERLAPPABLE #-} Plain a => Function a where
  apply = apply'

apply' :: Plain a => a -> [Token] -> IO (Json, Maybe Json)
apply' result _ = pure (encode result, Nothing)

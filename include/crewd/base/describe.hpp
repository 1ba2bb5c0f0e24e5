// The members of a struct that has a BOOST_DESCRIBE_STRUCT, for code that stores or sends all of them.
#pragma once

#include <type_traits>

#include <boost/describe/bases.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>

namespace crewd {

template <class T>
concept Described = boost::describe::has_describe_members<std::remove_const_t<T>>::value;

/// Calls `visit(name, member)` for each described member, those of the bases first.
template <Described T, class Visit>
void for_each_member(T& object, const Visit& visit) {
  namespace describe = boost::describe;
  [&]<template <class...> class List, class... Member>(List<Member...> /*members*/) {
    (visit(Member::name, object.*Member::pointer), ...);
  }(describe::describe_members<std::remove_const_t<T>, describe::mod_public | describe::mod_inherited>());
}

}  // namespace crewd

#include "tensorwire/file/workers.h"

#include <utility>

namespace tensorwire {
namespace {

// Unwinds a task whose messages nobody will run.
struct Stopped {};

// That of RunNextMessage, while this thread does a task there.
thread_local const std::function<void()>* own_poll = nullptr;

}  // namespace

void Workers::Start(size_t threads, size_t most_messages,
                    std::function<std::optional<Task>()> next_task) {
  next_task_ = std::move(next_task);
  most_messages_ = most_messages;
  most_tasks_ = 2 * threads;
  for (size_t i = most_messages == SIZE_MAX ? 1 : 0; i < threads; ++i) {
    threads_.emplace_back([this] {
      while (DoNextTask(true)) {
      }
    });
  }
}

Workers::~Workers() {
  {
    const std::lock_guard lock(mutex_);
    is_stopped_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::Poll() const {
  if (is_stopped_) throw Stopped();
  if (own_poll != nullptr) (*own_poll)();
}

void Workers::Post(Mailbox& mailbox, Message message) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_stopped_ || mailbox.messages.size() < most_messages_; });
  if (is_stopped_) throw Stopped();
  mailbox.messages.push_back(std::move(message));
  changed_.notify_all();
}

bool Workers::DoNextTask(bool waits) {
  std::unique_lock planning(planning_, std::defer_lock);
  waits ? planning.lock() : void(planning.try_lock());
  std::unique_lock lock(mutex_);
  const auto has_room = [&] { return is_stopped_ || mailboxes_.size() < most_tasks_; };
  if (waits) changed_.wait(lock, has_room);
  if (!planning || !has_room() || is_stopped_ || has_all_tasks_) return false;
  Mailbox& mailbox = mailboxes_.emplace_back();
  lock.unlock();
  bool is_last = true;
  std::exception_ptr failure;
  try {
    if (const std::optional<Task> task = next_task_()) {
      is_last = false;
      planning.unlock();
      changed_.notify_all();
      (*task)([&](Message message) { Post(mailbox, std::move(message)); });
    }
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  if (failure) mailbox.messages.emplace_back([failure] { std::rethrow_exception(failure); });
  mailbox.is_done = true;
  has_all_tasks_ |= is_last;
  changed_.notify_all();
  return true;
}

// What `poll` throws is not about the task, so it does not wait for the task's turn.
bool Workers::Help(const std::function<void()>& poll) {
  const std::function<void()> noting = [&] {
    try {
      if (poll) poll();
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  };
  const auto* const outer = std::exchange(own_poll, &noting);
  const bool has_helped = DoNextTask(false);
  own_poll = outer;
  if (failure_) std::rethrow_exception(failure_);
  return has_helped;
}

bool Workers::HasNews() const {
  return mailboxes_.empty() ? has_all_tasks_
                            : mailboxes_[0].is_done || !mailboxes_[0].messages.empty();
}

bool Workers::RunNextMessage(const std::function<void()>& poll) {
  if (failure_) std::rethrow_exception(failure_);
  std::unique_lock lock(mutex_, std::defer_lock);
  for (;; lock.unlock()) {
    if (poll) poll();
    lock.lock();
    if (!HasNews() && most_messages_ == SIZE_MAX) {
      lock.unlock();
      const bool has_helped = Help(poll);
      lock.lock();
      if (has_helped) continue;
    }
    if (!HasNews()) changed_.wait_for(lock, std::chrono::milliseconds(50));
    if (!HasNews()) continue;
    if (mailboxes_.empty()) return false;
    if (!mailboxes_[0].messages.empty()) break;
    mailboxes_.pop_front();
    changed_.notify_all();
  }
  const Message message = std::move(mailboxes_[0].messages.front());
  mailboxes_[0].messages.pop_front();
  changed_.notify_all();
  lock.unlock();
  try {
    message();
  } catch (...) {
    failure_ = std::current_exception();  // So that no later call can go on past a gap.
    throw;
  }
  return true;
}

}  // namespace tensorwire

#include "tensorwire/file/workers.h"

namespace tensorwire {
namespace {

// Unwinds a task whose messages nobody will run.
struct Stopped {};

}  // namespace

void Workers::Start(size_t threads, size_t most_messages,
                    std::function<std::optional<Task>()> next_task) {
  next_task_ = std::move(next_task);
  most_messages_ = most_messages;
  most_tasks_ = 2 * threads;
  for (size_t i = 0; i < threads; ++i) threads_.emplace_back([this] { Work(); });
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
}

void Workers::Post(Mailbox& mailbox, Message message) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_stopped_ || mailbox.messages.size() < most_messages_; });
  Poll();
  mailbox.messages.push_back(std::move(message));
  changed_.notify_all();
}

void Workers::Work() {
  for (;;) {
    std::unique_lock planning(planning_);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_stopped_ || mailboxes_.size() < most_tasks_; });
    if (is_stopped_ || has_all_tasks_) return;
    Mailbox& mailbox = mailboxes_.emplace_back();
    lock.unlock();
    bool is_last = true;
    std::exception_ptr failure;
    try {
      if (const std::optional<Task> task = next_task_()) {
        is_last = false;
        planning.unlock();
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
  }
}

bool Workers::RunNextMessage(const std::function<void()>& poll) {
  if (failure_) std::rethrow_exception(failure_);
  std::unique_lock lock(mutex_, std::defer_lock);
  for (;; lock.unlock()) {
    if (poll) poll();
    lock.lock();
    const bool has_news = changed_.wait_for(lock, std::chrono::milliseconds(50), [&] {
      return mailboxes_.empty() ? has_all_tasks_
                                : mailboxes_[0].is_done || !mailboxes_[0].messages.empty();
    });
    if (!has_news) continue;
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
